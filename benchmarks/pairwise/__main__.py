from benchmarks.pages import rewrite

from .figures import TABLES

if __name__ == "__main__":
    rewrite("pairwise.md", TABLES, needs_data=False)
