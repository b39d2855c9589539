"""The parts of a Dirichlet-process mixture: base measures, priors on partitions, and the process."""

from .additive import AdditiveFamily as AdditiveFamily
from .beta_bernoulli import BetaBernoulli as BetaBernoulli
from .beta_prior import BetaPrior as BetaPrior
from .categorical import Categorical as Categorical
from .dirichlet_process import DirichletProcess as DirichletProcess
from .dirichlet_process import DiscreteMeasure as DiscreteMeasure
from .family import Family as Family
from .finite_mixture import FiniteMixture as FiniteMixture
from .gamma_poisson import GammaPoisson as GammaPoisson
from .gamma_prior import GammaPrior as GammaPrior
from .gaussian import Gaussian as Gaussian
from .known_covariance import NormalKnownCovariance as NormalKnownCovariance
from .normal_wishart import NormalWishart as NormalWishart
from .partition_prior import PartitionPrior as PartitionPrior
from .pitman_yor import PitmanYor as PitmanYor
from .product import ProductMeasure as ProductMeasure
from .product import factors_of as factors_of
from .protocol import BaseMeasure as BaseMeasure
from .restaurant import ChineseRestaurant as ChineseRestaurant
from .storage import from_arrays as from_arrays
from .storage import to_arrays as to_arrays
