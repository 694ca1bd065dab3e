from gamespace.cli import main

main()
