survey: {files: survey.csv}
