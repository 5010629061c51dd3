unset key
set xrange [1.15 * least:1.15 * most]
plot data using (0):0:(0):3:($0 - half):($0 + half):(int($2) % 8 + 1):yticlabels(1) \
         with boxxyerror linecolor variable, \
     data using ($4 < $5 ? $3 : NaN):0:4:5 with xerrorbars pointtype -1 linecolor rgb '#111827', \
     data using 5:0:(sprintf((abs($3) < 100 ? '%.3g' : '%.0f') . x_unit, $3)) with labels left offset 0.5, 0
unset output
