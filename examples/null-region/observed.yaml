first: {estimate: 0.5, se: 0.2}
second: {estimate: 0, se: 0.1}
