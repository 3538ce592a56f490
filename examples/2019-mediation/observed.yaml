total: {estimate: 0.10, se: 0.02, t: 5.00, df: 450}
direct: {estimate: 0.04, se: 0.03, t: 1.33, df: 450}
to_fantasy: {estimate: 0.30, se: 0.05, df: 450, source: made up}
from_fantasy: {estimate: 0.20, se: 0.04, df: 450, source: made up}
