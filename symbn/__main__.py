from symbn.cli.main import main

main(prog_name="symbn")
