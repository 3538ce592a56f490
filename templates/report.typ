// Sets a report as a PDF. The report arrives as data, so none of its words are read as markup.
#let report = json(bytes(sys.inputs.report))
#let (blue, vermilion, grey, warm) = ("#0b5c94", "#b84a00", "#555555", "#fbf3ec").map(rgb)

#set document(title: report.name, author: report.authors)
#set page(paper: "a4", margin: (x: 20mm, top: 18mm, bottom: 20mm), numbering: "1")
#set text(font: "Libertinus Serif", size: 11pt, lang: "en", fill: rgb("#1a1a1a"))
#set par(leading: .58em, spacing: .95em)
#set sub(typographic: false, size: .74em)
#set super(typographic: false, size: .74em)
#show title: set text(size: 20pt)
#show heading: set block(above: 1.5em, below: .7em)
#show heading.where(level: 1): set text(size: 14pt)
#show heading.where(level: 1): set block(
  width: 100%, inset: (bottom: .35em), stroke: (bottom: .6pt),
)
#show heading.where(level: 2): set text(size: 12pt)

#let styles = (
  ITALIC: emph,
  BOLD: strong,
  ALARM: strong,
  SUBSCRIPT: sub,
  SUPERSCRIPT: super,
  CODE: body => text(font: "DejaVu Sans Mono", size: .76em, body),
  SMALL: body => text(size: .88em, fill: grey, body),
)

// Running text is a list of strings, and of styles or links around more running text.
#let words(pieces) = {
  []
  for piece in pieces {
    if type(piece) == str { piece }
    else if "style" in piece { styles.at(piece.style)(words(piece.text)) }
    else if "anchor" in piece { link(label(piece.anchor), words(piece.text)) }
    else { link(piece.address, words(piece.text)) }
  }
}
#let paragraphs(texts) = texts.map(words).join(parbreak())
#let anchored(body, name) = [#body#label(name)]

// A word that is wider than its line or its cell may break anywhere.
#let broken(word) = word.text.clusters().join(sym.zws)
#show regex("\S{73,}"): broken

#let set-table(it) = {
  set text(size: if it.dense { 9pt } else { 9.8pt })
  show regex("\S{17,}"): broken
  set par(leading: .45em, spacing: if it.ruled { .8em } else { .5em })
  block(sticky: true, above: 1.4em, below: .6em, words(it.caption))
  block(below: 1.4em, table(
    columns: it.shares.map(share => share * 1fr),
    align: it.numeric.map(is-numeric => if is-numeric { right } else { left }),
    inset: (x: 3.5pt, y: 4.5pt),
    stroke: if it.ruled { .4pt + grey } else { (_, y) => if y > 1 { (top: .3pt + silver) } },
    fill: (_, y) => if y - 1 in it.marked { warm },
    table.header(table.hline(stroke: 1pt), ..it.headings.map(words), table.hline(stroke: .6pt)),
    ..it.cells.map(cell => table.cell(breakable: it.long, paragraphs(cell))),
    table.hline(stroke: 1pt),
  ))
}

#let set-figure(it) = {
  image(bytes(it.svg), format: "svg", alt: it.title, width: 100%)
  block(above: .4em, text(size: 9.3pt, par(leading: .45em, words(it.caption))))
}

#let set-steps(it) = {
  set text(size: if it.minor { 8.6pt } else { 9.8pt })
  set par(hanging-indent: 1em, leading: .42em, spacing: .52em)
  block(above: .7em, for step in it.steps { anchored(par(words(step.text)), step.anchor) })
}

#let set-block(it, level) = {
  let framed = block.with(width: 100%, inset: 8pt)
  if it.kind == "BODY" { par(words(it.text)) }
  else if it.kind == "NOTE" { text(size: 9.5pt, fill: grey, par(words(it.text))) }
  else if it.kind == "SIGNPOST" { text(size: 9.5pt, fill: blue, par(words(it.text))) }
  else if it.kind == "REFERENCE" { text(size: 9.8pt, par(hanging-indent: 1.5em, words(it.text))) }
  else if it.kind == "box" {
    let (edge, fill) = if it.warns { (vermilion, warm) } else { (blue, rgb("#f3f6f9")) }
    framed(stroke: (left: 3pt + edge), fill: fill, paragraphs(it.texts))
  }
  else if it.kind == "quote" {
    framed(stroke: .5pt + silver, fill: rgb("#f7f9fb"), breakable: it.long, paragraphs(it.texts))
  }
  else if it.kind == "items" { (if it.numbered { enum } else { list })(..it.texts.map(words)) }
  else if it.kind == "table" { set-table(it) }
  else if it.kind == "figures" {
    block(breakable: it.long, below: 1.2em, {
      grid(columns: (1fr, 1fr), column-gutter: 3%, ..it.figures.map(set-figure))
    })
  }
  else if it.kind == "steps" { set-steps(it) }
  else {
    let section = {
      anchored(heading(level: level, words(it.heading)), it.anchor)
      for inner in it.blocks { set-block(inner, level + 1) }
    }
    if it.landscape { page(flipped: true, margin: 15mm, section) } else { section }
  }
}

#for (name, content) in report.attachments {
  let kind = if name.ends-with(".json") { "application/json" } else { "application/yaml" }
  pdf.attach(name, bytes(content), relationship: "source", mime-type: kind, description: name)
}
#text(size: 9pt, weight: "bold", fill: blue, upper(report.kicker))
#title(words(report.title))
#for it in report.blocks { set-block(it, 1) }
