# What all figures share. Sizes are in pixels of the SVG; the PDF is 5 inches wide.
if (!exists('ending')) { ending = 'pdf' }
data = name . '.dat'
set encoding utf8

# Okabe and Ito's palette, which colour-blind readers can tell apart, between two greys.
palette = '#6b7280 #0072b2 #009e73 #d55e00 #56b4e9 #cc79a7 #e69f00 #1f2937'
do for [k = 1:8] { set linetype k linecolor rgb word(palette, k) }
colour(k) = word(palette, int(word(colours, k)) % 8 + 1)

width = 540
key_columns = int((width - 20) / (7.4 * key_characters + 64))
key_columns = key_columns < 1 ? 1 : key_columns
key_rows = (key_entries + key_columns - 1) / key_columns
top = 12.0 + 17 * key_rows
height = top + 54 + (bars ? 22 * bars + 8 : 250)
if (ending eq 'svg') {
    set terminal svg size width, height dynamic noenhanced font 'Helvetica,Arial,sans-serif,12'
} else {
    set terminal pdfcairo size 5, 5 * height / width noenhanced font 'Helvetica,11' linewidth 1.1
}
set output name . '.' . ending

set tmargin at screen 1 - top / height
set bmargin at screen 54 / height
set rmargin at screen 1 - 20.0 / width
set key at screen 0.5, screen 1 - 2 / height center top vertical maxrows (key_rows ? key_rows : 1) \
    Left reverse samplen 2 width 1
set border 3 linecolor rgb '#6b7280'
set tics nomirror out scale 0.4, 0 textcolor rgb '#1f2937'
set format x '%g' . x_unit
set grid back xtics noytics linetype 1 linewidth 0.6 linecolor rgb '#e5e7eb'
set pointintervalbox 0.001  # or whiskers blank out their points
set xlabel offset 0, 0.4
set style fill solid noborder
if (bars) {
    set lmargin at screen (14.0 + 6.3 * label_characters) / width
    set yrange [bars - 0.4:-0.6]
    set ytics scale 0
    half = 0.38  # of a bar's thickness
}
