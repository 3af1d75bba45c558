"""UML class models in XMI, turned into Ecore with annotations for what Ecore lacks."""
