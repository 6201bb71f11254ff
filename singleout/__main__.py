"""`python -m singleout`."""

from singleout.cli import main

if __name__ == "__main__":
    main()
