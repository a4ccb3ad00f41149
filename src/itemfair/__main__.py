"""python -m itemfair"""

import sys

from itemfair.cli import main

sys.exit(main())
