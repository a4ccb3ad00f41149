from .data.interactions import Interactions as Interactions
from .errors import ItemfairError as ItemfairError
from .errors import ItemfairWarning as ItemfairWarning
from .evaluation.holdout import split as split
from .evaluation.scoring import Evaluation as Evaluation
from .evaluation.scoring import evaluate as evaluate
from .loading import load as load
from .methods.als import ImplicitALS as ImplicitALS
from .methods.arguments import Setting as Setting
from .methods.base import Recommender as Recommender
from .methods.chebycf import ChebyCF as ChebyCF
from .methods.column_normalized import ColumnNormalizedPCA as ColumnNormalizedPCA
from .methods.ease import EASE as EASE
from .methods.exposure_kl import ExposureKL as ExposureKL
from .methods.gfcf import GFCF as GFCF
from .methods.item_weighted import ItemWeightedPCA as ItemWeightedPCA
from .methods.klmat import KLMat as KLMat
from .methods.most_popular import MostPopular as MostPopular
from .methods.scaled_pca import ScaledPCA as ScaledPCA
from .methods.vanilla import VanillaPCA as VanillaPCA
from .metrics.auc import item_auc as item_auc
from .reading.frames import from_frame as from_frame
from .reading.reader import read_interactions as read_interactions
from .report.evaluation import write_report as write_report
from .reranking.balanced import Balanced as Balanced
from .reranking.rerank import rerank as rerank

__version__: str
