trials: {files: data/*.csv}
