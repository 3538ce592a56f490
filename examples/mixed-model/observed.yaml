trials: {files: trials.csv}
