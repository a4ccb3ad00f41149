"""Check-ins from Gowalla (Cho, Myers and Leskovec, 2011), in the standard split."""

from itemfair.datasets.standard_split import standard_split

DATASET = standard_split(
    "Gowalla", "gowalla", "001302993f46622f0b1c13074c5fb28dbd178df7201aae66b1fc98a3ee43cb04"
)
