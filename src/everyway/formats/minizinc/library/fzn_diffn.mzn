predicate fzn_diffn(
    array[int] of var int: x, array[int] of var int: y, array[int] of var int: dx, array[int] of var int: dy
);
