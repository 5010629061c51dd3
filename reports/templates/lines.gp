set lmargin at screen 68.0 / width
set format y '%g' . y_unit
set grid ytics
set errorbars 0.8
stroke(k) = word(strokes, k)
has_points(k) = stroke(k) eq 'marked' || stroke(k) eq 'points'
marker(k) = int(word('5 7 9 13 11 15', int(word(colours, k)) % 6 + 1))

# One clause for each series: its line, with its entry in the key.
style(k) = stroke(k) eq 'marked' ? sprintf('linespoints linewidth 1.8 pointtype %d pointsize 0.7', marker(k)) \
         : stroke(k) eq 'points' ? sprintf('points pointtype %d pointsize 0.7', marker(k)) \
         : stroke(k) eq 'dashed' ? 'lines linewidth 1.8 dashtype (6, 4)' \
         : stroke(k) eq 'guide' ? 'lines linewidth 1 dashtype (2, 4)' : 'lines linewidth 1.8'
clauses = ''
do for [k = 1:series] {
    clauses = clauses . sprintf("data index %d using 2:3 with %s linecolor rgb colour(%d) title columnheader(1), ", \
                                k - 1, style(k), k)
}
eval 'plot ' . clauses . \
    "for [k = 1:series] data index k - 1 every ::1 using 2:($4 < $5 ? $3 : NaN):4:5 with yerrorbars pointtype -1 linecolor rgb colour(k) notitle, " . \
    "for [k = 1:series] data index k - 1 every ::1 using 2:($6 > 0 ? $3 : NaN) with points pointtype marker(k) pointsize 0.4 linecolor rgb 'white' notitle, " . \
    "for [k = 1:series] data index k - 1 every ::1 using 2:3:1 with labels center offset 0, 0.8 textcolor rgb '#1f2937' notitle"
unset output
