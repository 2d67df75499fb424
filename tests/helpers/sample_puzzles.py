"""Parts of puzzles that several test files use."""

TWINS = 'family = "packing"\nboard = "2x2"\n[pieces]\nD = { shape = "##", count = 2 }\n'


PUBLISHED = "00W 10B 21Y 32K 30K 01Y 11K 22R 33W 02R 12W 23B 03B 13Y 20R 31W"
COLOURS = {"W": "white", "B": "blue", "Y": "yellow", "K": "black", "R": "red"}


ANY = {"shape": "##", "count": "any"}
HOSTILE = """</script><script>alert(1)</script> "&' $title"""
CARD = "CCCC......./CKK......../GKK......../G........../GGGJJJJ...."
