global: {estimate: 50, se: 14}
local: {estimate: 15, se: 13, df: 47}
