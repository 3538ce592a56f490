standard: 1.46
indirect: {estimate: 0.01, se: 0.25}
