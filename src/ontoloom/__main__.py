from ontoloom.cli import main

main()
