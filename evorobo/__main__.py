from evorobo.cli import main

main()
