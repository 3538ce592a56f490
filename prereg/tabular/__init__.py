"""Reads tables as people save them: delimited text, workbooks, JSON, SPSS, Stata and Parquet."""
