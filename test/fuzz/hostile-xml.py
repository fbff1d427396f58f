#!/usr/bin/env python3
"""Usage: hostile-xml.py KIND ROOT

Prints a document that would cost a trusting parser much time or memory, or read the file "private".
"""
import sys


def each(form, count):
    return "".join(form.format(number, number + 1) for number in range(count))


def doctype(declarations):
    return f"<!DOCTYPE ROOT [{declarations}]>\n"


# Each gives a prolog, and what goes inside the root element.
KINDS = {
    "bomb": lambda: (doctype('<!ENTITY e0 "ha">' + each('<!ENTITY e{1} "&e{0};&e{0};">', 40)), "&e40;"),
    "external": lambda: (doctype('<!ENTITY e SYSTEM "private">'), "&e;"),
    "parameter": lambda: (doctype('<!ENTITY % e SYSTEM "private"> %e;'), ""),
    "defaults": lambda: (doctype(f'<!ATTLIST a xmlns:b CDATA "{"x" * 100000}">'), "<a/>" * 100000),
    "undeclared": lambda: ('<!DOCTYPE ROOT SYSTEM "private">\n', "&e;" * 4000000),
    "deep": lambda: ("", "<a>" * 100000 + "</a>" * 100000),
    "wide": lambda: ("", "<a " + each('a{}="" ', 300000) + "/>"),
    "names": lambda: ("", each("<?p{}?>", 400000)),
    "attributes": lambda: ("", ("<a " + each('a{}="1" ', 20) + "/>") * 80000),
    "hyphens": lambda: ("", "<!--" + "--x" * 3000000 + "-->"),
    "oversized": lambda: ("", '<a b="' + "x" * 17 * 2**20 + '"/>'),
}

prolog, body = KINDS[sys.argv[1]]()
print(f'{prolog}<ROOT>\n<e tid="1" time="1"/>\n{body}</ROOT>'.replace("ROOT", sys.argv[2]))
