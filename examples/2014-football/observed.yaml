practice: 12
imagery: {estimate: 0.4, se: 1}
