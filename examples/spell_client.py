#!/usr/bin/env python3
"""Has one line corrected by the service `spell`, whose addresses are in DUCC_SERVICE_SPELL.

    spell_client.py TEXT

It does not retry: if the service was disturbed, Pintail runs the item again at no cost.
"""

import os
import random
import sys
from http.client import HTTPConnection, HTTPException

address = random.choice(os.environ["DUCC_SERVICE_SPELL"].split(","))
try:
    connection = HTTPConnection(address, timeout=30)
    connection.request("POST", "/correct", sys.argv[1].encode())
    response = connection.getresponse()
    text = response.read().decode()
except (OSError, HTTPException) as problem:
    sys.exit(f"{address}: {problem}")
if response.status != 200:
    sys.exit(text.strip())
print(text, end="")
