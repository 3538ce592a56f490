"""Reads tables as people save them: delimited text, workbooks, SPSS, Stata and Parquet."""
