"""Everyday near synonyms, which embeddings of single words judge badly."""

from collections import defaultdict

# Words on one line can stand for each other. After a colon come words that only point to those before it.
_SYNONYMS = """
    customer client buyer purchaser shopper patron consumer : guest
    employee worker staff personnel : workforce headcount colleague
    manager boss supervisor superior head chief lead leader director : report run manage lead supervise charge
    subordinate report : supervise manage
    person people individual human
    company firm business enterprise corporation organization organisation employer
    supplier vendor provider seller
    teacher instructor lecturer tutor professor trainer coach : teach taught
    student pupil learner
    doctor physician clinician
    passenger traveller traveler rider
    author writer : write wrote written
    owner holder proprietor : own belong
    member participant attendee : participate attend join
    child kid offspring : descendant son daughter
    parent : ancestor mother father
    spouse partner : marry married
    female woman : lady girl
    male man : gentleman boy
    vehicle car automobile
    aircraft plane airplane aeroplane
    ship vessel boat
    truck lorry
    product article good merchandise item
    item line entry position
    parcel package shipment consignment
    booking reservation : book reserve
    rental hire lease : rent
    loan borrowing checkout : borrow lend lent
    invoice bill
    order purchase
    shop store outlet
    movie film
    song track
    task job activity
    class course lesson
    exam examination test
    match game
    team squad crew
    department division unit
    house home dwelling property
    apartment flat
    price cost fee charge fare rate tariff amount premium rent : pay worth expensive cheap costly dear
    salary wage pay income earning remuneration compensation : earn paid make
    amount sum total value : worth money
    balance fund : money overdrawn
    discount rebate reduction
    fine penalty
    budget funding
    limit maximum cap ceiling capacity quota allowance : allow permit
    minimum floor threshold
    capacity seat size : hold accommodate fit room carry take sleep
    quantity amount count number : unit
    stock inventory
    weight mass load : weigh heavy light
    length duration : last long short take run
    height altitude : tall high
    width : wide narrow
    depth : deep shallow
    distance mileage range : far
    speed velocity : fast slow quick
    size area volume : big large small
    age : old young aged
    temperature : hot cold warm cool
    score grade mark rating point result : rate star
    rank level tier grade
    priority urgency
    start begin beginning commencement from since open : commence began begun
    end finish until till close expiry expiration completion stop thru : expire complete
    deadline due
    departure leave : depart left takeoff
    arrival landing : arrive land
    origin source : depart leave left start departure from
    destination target : arrive land end arrival to
    sender : send sent
    recipient receiver addressee : receive
    birth born birthday
    death died : die
    creation created : create open
    payment paid : pay
    sale sold : sell
    date time day moment timestamp
    name title label : called named
    identifier code key number
    phone telephone mobile
    email mail
    address location place
    city town
    country nation
    status state stage phase
    type kind category sort
    description summary
    comment note remark
    gender sex
    colour color
    licence license permit
    cancelled canceled : cancel
    complete completed finished done closed : finish
    active enabled live
    blocked locked suspended frozen barred banned
    available free vacant
    approved accepted authorized authorised
    rejected refused declined denied
    shipped dispatched sent
    paid settled
    verified confirmed validated
    certified qualified licensed accredited
    hazardous dangerous
    urgent critical emergency
    mandatory required compulsory
    predecessor previous : precede
    successor next : follow
    prerequisite dependency requirement : depend require
    skill qualification competence
    operation method function procedure
    attribute property field
    parameter argument
    multiplicity cardinality
    node vertex
    edge arc arrow transition
    generalization superclass supertype : inherit specialize specialise
    incoming inbound : into enter
    outgoing outbound : leave out exit
    initial start first : begin starting
    final end last : terminate
    member : reader borrower patron subscriber user membership client customer
    user account : login
    customer client : subscriber policyholder diner tenant account
    employee staff : crew hire clerk
    guest visitor attendee : spectator
    artist performer musician band : act
    actor performer : cast
    player athlete competitor contestant : footballer roster squad
    referee umpire official judge
    applicant candidate
    tenant renter lessee occupant resident
    landlord lessor owner
    developer programmer engineer
    nurse carer caregiver
    mechanic technician engineer
    courier driver rider
    pilot captain : fly flown flew
    cook chef
    waiter server
    advisor adviser consultant counsellor mentor
    agent broker representative rep
    reviewer referee assessor examiner evaluator
    organizer organiser host : organize organise
    speaker presenter : speak present
    administrator admin
    deputy substitute backup replacement
    external contractor freelancer
    animal pet creature
    enclosure cage pen
    book : title volume novel
    copy exemplar
    paper article submission manuscript publication
    event show concert performance screening gig
    session class lesson workshop slot
    appointment visit consultation
    meeting conference session
    trip journey tour ride voyage route
    booking reservation : stay
    contract agreement lease
    policy : insurance cover
    subscription plan membership
    ticket issue task
    request application
    bid offer
    offer quote quotation proposal
    transaction transfer payment
    delivery shipment
    dish meal course
    drug medicine medication
    dose dosage
    room hall chamber
    ward unit
    warehouse depot storehouse
    branch office site location station
    building facility premises venue
    space spot slot bay place
    machine device equipment appliance
    part component piece
    bike bicycle cycle
    wagon carriage coach car
    stop station halt
    message post
    file document attachment
    folder directory
    group team club
    version revision release
    seat place spot
    price cost fee fare rate : owe charge bill sell
    fee fine debt due outstanding balance : owe arrears
    salary wage : paycheck
    fee rate : earn paid
    deposit prepayment advance
    tax vat duty
    interest rate
    commission cut
    revenue turnover income sale
    expense cost spending expenditure : spend spent
    contribution donation gift : give donate
    coverage cover : insure insured
    deductible excess
    payout compensation settlement : pay paid
    refund reimbursement
    renewal extension : extend prolong renew
    share percentage stake portion
    load payload cargo : carry
    capacity limit maximum : take fit accommodate size space
    duration length : period term runtime
    floor storey story level
    estimate forecast
    experience seniority tenure
    attempt try retry
    win victory : won
    loss defeat : lost lose
    reason justification explanation cause note
    start from : effect effective kick went
    end to until : over lapse run
    issue issued : date raise
    order ordered : place placed
    hire hired joined : recruit employ start
    publication published release : publish appear
    enrolment enrollment registration : enrol enroll register take attend
    assignee assigned : responsible handle work
    return returned : back
    delivered : arrive
    discharge discharged release released : leave
    admission admitted : admit
    cancelled : void withdrawn
    closed resolved finished done completed : over
    open pending outstanding unresolved
    active current running ongoing valid
    inactive dormant retired archived
    expired lapsed
    damaged broken defective faulty
    discontinued obsolete retired
    published public live released
    private confidential secret
    approved : sign authorize
    premium vip
    permanent tenured
    temporary casual
    online remote virtual
    refrigerated chilled cooled cold
    occupied taken busy
    booked reserved
    senior experienced
    vegetarian veggie
    clearance cleared
    source sender payer : send sent
    target recipient receiver payee : receive
    mother father : ancestor parent
"""


def _synonyms() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in _SYNONYMS.strip().splitlines():
        same, _, pointers = line.partition(":")
        for word in (*same.split(), *pointers.split()):
            found[word].update(same.split())
    return {word: frozenset(others - {word}) for word, others in found.items()}


SYNONYMS = _synonyms()
