from .errors import ItemfairError as ItemfairError
from .errors import ItemfairWarning as ItemfairWarning
from .interactions import Interactions as Interactions
from .methods.base import Recommender as Recommender
from .methods.base import Setting as Setting
from .methods.column_normalized import ColumnNormalizedPCA as ColumnNormalizedPCA
from .methods.exposure_kl import ExposureKL as ExposureKL
from .methods.item_weighted import ItemWeightedPCA as ItemWeightedPCA
from .methods.klmat import KLMat as KLMat
from .methods.saving import load as load
from .methods.vanilla import VanillaPCA as VanillaPCA
from .metrics.auc import item_auc as item_auc
from .reading.frames import from_frame as from_frame
from .reading.reader import read_interactions as read_interactions

__version__: str
