input-yes = yes, y
input-no = no, n
