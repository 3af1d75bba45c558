"""Finding USE and Java, and our side of the shell's protocol, with stand-in programs."""

import sys
import tempfile

import pytest

from use_bridge import UseShell, UseUnavailableError, find_use

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts")

# Answers like USE, except that it hangs on HANG and dies on DIE.
STAND_IN = """
import sys, time
print("USE version VERSION, Copyright", flush=True)
for command in sys.stdin:
    verb, argument = command.split()
    if verb == "?":
        print(f"use> -> {argument} : String", flush=True)
        continue
    text = open(argument).read()
    if "HANG" in text:
        time.sleep(60)
    if "DIE" in text:
        sys.exit(0)
    print(f"done\\nModel M ({text.count('inv:')} invariants)")
"""


def write_program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!{sys.executable}\n{body}")
    path.chmod(0o755)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    write_program(tmp_path / "use/lib/use-gui.jar")
    write_program(tmp_path / "use/bin/use")
    write_program(tmp_path / "jdk/bin/java", STAND_IN.replace("VERSION", "7.5.0"))
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
    monkeypatch.setenv("USE_HOME", str(tmp_path / "use"))
    return tmp_path.resolve()


def test_argument_wins_over_environment(machine):
    write_program(machine / "other/lib/use-gui.jar")
    assert find_use().home == machine / "use"
    assert find_use(machine / "other").home == machine / "other"


def test_link_on_path_leads_to_the_release(machine, monkeypatch):
    monkeypatch.delenv("USE_HOME")
    with pytest.raises(UseUnavailableError, match=r"not found.*Unpack USE"):
        find_use()
    (machine / "bin").mkdir()
    (machine / "bin/use").symlink_to(machine / "use/bin/use")
    assert find_use().home == machine / "use"


def test_old_release_layout(machine):
    write_program(machine / "old/lib/use.jar")
    with pytest.raises(UseUnavailableError, match="too old"):
        find_use(machine / "old")


def test_missing_and_old_java(machine, monkeypatch):
    (machine / "jdk/release").write_text('JAVA_VERSION="1.8.0_402"\n')
    with pytest.raises(UseUnavailableError, match=r"is Java 8.*Install Java 21"):
        find_use()
    monkeypatch.delenv("JAVA_HOME")
    with pytest.raises(UseUnavailableError, match="needs Java"):
        find_use()


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (STAND_IN.replace("VERSION", "7.0.1"), "version 7.0.1, too old"),
        ("print('java.lang.UnsupportedClassVersionError: Main')", "Install Java 21"),
        ("print('Error: corrupt jarfile')", "does not start: Error: corrupt jarfile"),
    ],
)
def test_unusable_shell_says_what_to_install(machine, program, message):
    write_program(machine / "jdk/bin/java", program)
    with pytest.raises(UseUnavailableError, match=message):
        UseShell().version()
    assert not list((machine / "temp").iterdir())


def test_hang_and_death_cost_only_their_own_candidate(machine):
    with UseShell(timeout=1.0) as use:
        verdicts = use.check("model M", ["inv:", "inv: HANG", "inv:", "inv: DIE", "inv:"])
    assert [verdict.valid for verdict in verdicts] == [True, False, True, False, True]
    assert "did not answer" in verdicts[1].message
    assert verdicts[3].crash
    assert not list((machine / "temp").iterdir())


def test_interrupt_leaves_nothing_behind(machine, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    use = UseShell()
    assert use.version() == "7.5.0"
    with monkeypatch.context() as patch:
        patch.setattr("use_bridge.process.UseProcess.receive", interrupt)
        with pytest.raises(KeyboardInterrupt):
            use.check("model M", ["inv:"])
    assert not list((machine / "temp").iterdir())
