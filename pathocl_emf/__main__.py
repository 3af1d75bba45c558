"""`python -m pathocl_emf` is the `pathocl` command."""

from pathocl_emf.cli.main import main

main()
