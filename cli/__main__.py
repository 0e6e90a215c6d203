from truthdeck.cli.main import main

main()
