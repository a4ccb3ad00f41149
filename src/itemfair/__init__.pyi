from .errors import ItemfairError as ItemfairError
from .errors import ItemfairWarning as ItemfairWarning
from .interactions import Interactions as Interactions
from .methods.base import load as load
from .methods.cosine import ExposureKL as ExposureKL
from .methods.cosine import KLMat as KLMat
from .methods.projection import ColumnNormalizedPCA as ColumnNormalizedPCA
from .methods.projection import ItemWeightedPCA as ItemWeightedPCA
from .methods.projection import VanillaPCA as VanillaPCA
from .metrics.auc import item_auc as item_auc
from .reading.frames import from_frame as from_frame
from .reading.reader import read_interactions as read_interactions

__version__: str
