# The cities in which the benchmarks of navigation walk. Each is a grid of plots, with a house of random size on each.

def plot: 16;

# A number from 0 to n - 1 that depends on the input alone.
def random($n): (. * 7919 + 13) | (. * . % 65521) * 31337 % 65521 % $n;

# The house on a plot, as [x0, y0, x1, y1]. Streets are from 4 to 10 m wide.
def house($x; $y):
    [range(4) | (($x * 157 + $y) * 4 + . | random(4)) + 2] as [$left, $bottom, $right, $top]
    | [$x * plot + $left, $y * plot + $bottom, ($x + 1) * plot - $right, ($y + 1) * plot - $top];

# A scenario with $side by $side houses as shapes.
def city_of_shapes($side):
    {size: [$side * plot, $side * plot], obstacles: [range($side) as $x | range($side) | {rect: house($x; .)}]};

# The same as a map.
def city_of_cells($side):
    def cells($y): if $y < .[1] or $y >= .[3] then "." * plot
        else "." * (.[0] % plot) + "#" * (.[2] - .[0]) + "." * (plot - .[2] % plot) end;
    {map: {rows: [range($side) as $row | [range($side) | house(.; $row)] as $houses
        | range(plot) | ($row * plot + .) as $y | $houses | map(cells($y)) | add] | reverse}};

# Adds walkers who are scattered over an area, and who are ordered to keep their formation and move by [$x, $y].
def walkers($count; $area; $x; $y):
    .spawns += [{count: $count, area: $area,
        order: {type: "MOVE_TO", to: [($area[0] + $area[2]) / 2 + $x, ($area[1] + $area[3]) / 2 + $y]}}];
