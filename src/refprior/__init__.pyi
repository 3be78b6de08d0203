from .errors import ImproperPosteriorError as ImproperPosteriorError
from .numeric import Estimate as Estimate
from .numeric import normal_posterior as normal_posterior
from .numeric import simulate as simulate
