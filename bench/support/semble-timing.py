"""Prints how long semble takes to index a folder and to answer queries. usage: semble-timing.py FOLDER QUERY..."""
import json
import sys
import time

if __name__ == "__main__":
    from semble import SembleIndex

    imported = time.perf_counter()
    index = SembleIndex.from_path(sys.argv[1])
    indexed = time.perf_counter()
    searches = []
    for query in sys.argv[2:]:
        before = time.perf_counter()
        index.search(query, top_k=10)
        searches.append((time.perf_counter() - before) * 1000)
    print(json.dumps({"indexMs": (indexed - imported) * 1000, "searchMs": searches}))
