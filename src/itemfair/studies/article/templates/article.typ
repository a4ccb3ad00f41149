// The look of article.pdf. typeset.py appends the text, as calls of these functions.
#set document(date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10pt, lang: "en", region: "gb")
#set par(justify: true, spacing: 1em, leading: 0.56em)
#set list(spacing: 0.7em)
#set enum(spacing: 0.7em)
#show link: set text(fill: rgb("#005a8f"))
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(size: 13pt)
#show heading.where(level: 2): set text(size: 11pt)

#let headline(body) = {
  set document(title: body)
  set par(justify: false)
  align(center, title(text(size: 17pt, hyphenate: false, body)))
}

#let notice(body) = block(fill: rgb("#fff3d6"), inset: 8pt, width: 100%, body)

// As wide as the text, unless that would make it too tall.
#let picture(path, alt) = layout(space => {
  let own = measure(image(path))
  let scale = calc.min(space.width / own.width, 20cm / own.height, 0.8)
  image(path, alt: alt, width: own.width * scale)
})

#let numbered(number, formula) = math.equation(block: true, numbering: _ => number, formula.body)

#let captioned(body, caption) = block(breakable: false, width: 100%, above: 1.3em, below: 1.3em, {
  align(center, body)
  block(above: 0.5em, text(size: 9pt, caption))
})

#let floating(..parts) = place(top, float: true, captioned(..parts))

#let titled(caption, body) = block(width: 100%, above: 1.3em, below: 1.3em, {
  block(sticky: true, below: 0.6em, text(size: 9pt, caption))
  body
})

// A table stays on one page, unless it is long.
#let rows(head, ..body) = layout(space => {
  set text(size: 8.5pt)
  set par(justify: false)
  set table.cell(breakable: false)
  // Typst gives wide columns equal shares. Here each gets a share that goes by its amount of text.
  let widths(column) = (head, ..body.pos()).map(row => measure(row.at(column)).width / 1cm)
  let all = range(head.len()).map(widths)
  let fits = all.map(own => calc.max(..own) + 0.3).sum() * 1cm < space.width
  let share(own) = if calc.max(..own) < 3 { auto } else { calc.pow(own.sum(), 0.7) * 1fr }
  let whole = table(
    columns: if fits { head.len() } else { all.map(share) },
    align: left,
    inset: (x: 4pt, y: 3pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.3pt + luma(190) }),
    table.header(..head.map(strong)),
    ..body.pos().flatten(),
  )
  block(breakable: measure(whole, width: space.width).height > 14cm, width: 100%, align(center, whole))
})

