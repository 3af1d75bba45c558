"""The OCL front end: lexer, parser, checker, printer and evaluator, in two dialects."""
