# Parts above zero stack to the right, and parts below it to the left.
set xrange [least:most]
part(k) = column(k + 1)
start(k) = sum [j = 1:series] (j < k && (part(j) > 0) == (part(k) > 0) ? part(j) : 0)
set arrow from 0, graph 0 to 0, graph 1 nohead front linecolor rgb '#6b7280'
plot for [k = 1:series] data \
         using (0):0:(start(k)):(start(k) + part(k)):($0 - half):($0 + half):yticlabels(1) \
         with boxxyerror linecolor rgb colour(k) title columnheader(k + 1), \
     for [k = 1:series] data skip 1 \
         using (start(k) + part(k) / 2):0: \
               (abs(part(k)) > 0.08 * (most - least) ? sprintf(most - least < 30 ? '%.1f' : '%.0f', part(k)) : '') \
         with labels textcolor rgb 'white' notitle
unset output
