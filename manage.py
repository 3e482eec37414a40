#!/usr/bin/env python3
from evenhand.cli import main

if __name__ == "__main__":
    main()
