"""A site's nodes and relationships as plain data, read and written past the store."""

import base64

from sitegrove.store.keys import snapshot_range

_SERIAL = 1 << 32  # keys are the serial number times this, plus the place in the snapshot


def execute(store, cypher, **parameters):
    with store.database.session() as session:
        return [dict(record) for record in session.run(cypher, parameters)]


def serials(store, name):
    found = "MATCH (:Site {name: $name})-[:HAS]->(s) RETURN s.serial AS serial ORDER BY s.rank"
    return [row["serial"] for row in execute(store, found, name=name)]


def shown(store, name, label="Page"):
    """The number of nodes with a label, by snapshot."""
    found = f"MATCH (p:{label} {{site: $site}}) RETURN p.snapshot, count(*)"
    return dict(store.table(found, {"site": name})[1])


def nodes_left(store, serial):
    """How many nodes a snapshot or draft has, with its own."""
    start, end = snapshot_range(serial)
    found = """RETURN COUNT { (x:Sitegrove) WHERE $start <= x.key < $end }
        + COUNT { (:SitegroveCatalog {entry: 'snapshot ' + $serial}) } AS nodes"""
    return execute(store, found, start=start, end=end, serial=serial)[0]["nodes"]


def dump(store, name):
    """The whole graph of a site, with its snapshots renumbered from 0."""
    order = serials(store, name)
    found = """
        CALL () {
          MATCH (:Site {name: $name})-[:HAS]->{0,1}(x) RETURN x
          UNION UNWIND $ranges AS r MATCH (x:Sitegrove) WHERE r[0] <= x.key < r[1] RETURN x
        }
        RETURN elementId(x) AS id, labels(x) AS labels, properties(x) AS properties,
          [(x)-[r]->(y) | [type(r), elementId(y), properties(r)]] AS out"""
    rows = execute(store, found, name=name, ranges=[snapshot_range(serial) for serial in order])
    for row in rows:
        row["properties"] = _moved(row["properties"], {s: n for n, s in enumerate(order)}, "")
    rows.sort(key=lambda row: [row["properties"].get(name, -1) for name in ("key", "serial")])
    numbers = {row["id"]: number for number, row in enumerate(rows)}
    nodes, relationships = [], []
    for number, row in enumerate(rows):
        properties = row["properties"]
        if isinstance(properties.get("body"), bytes | bytearray):
            properties["body"] = {"base64": base64.b64encode(properties["body"]).decode()}
        nodes.append([sorted(row["labels"]), dict(sorted(properties.items()))])
        for type_, target, properties in row["out"]:
            relationships.append([number, type_, numbers[target], dict(sorted(properties.items()))])
    return {"nodes": nodes, "relationships": sorted(relationships, key=repr)}


def lasting(graph):
    """A dump without what differs between two ways of storing the same snapshots."""
    for _, properties in graph["nodes"]:
        for name in ("stored_at", "bytes", "revision", "recipe"):
            properties.pop(name, None)
        if isinstance(properties.get("body"), dict):
            del properties["body"]
    return graph


def plant(store, name, graph):
    """Write a dump, as the version that made it would have."""
    reserve = """MATCH (f:SitegroveCatalog {entry: 'format'})
        SET f.serial = f.serial + $count RETURN f.serial AS last"""
    count = sum("Snapshot" in labels for labels, _ in graph["nodes"])
    last = execute(store, reserve, count=count)[0]["last"]
    nodes = []
    for labels, frozen in graph["nodes"]:
        properties = _moved(frozen, dict(enumerate(range(last - count + 1, last + 1))), name)
        if isinstance(properties.get("body"), dict):
            properties["body"] = base64.b64decode(properties["body"]["base64"])
        nodes.append([labels, properties])
    create = """
        UNWIND $nodes AS node CREATE (x:$(node[0])) SET x = node[1]
        WITH collect(x) AS nodes
        UNWIND $relationships AS row WITH row, nodes[row[0]] AS source, nodes[row[2]] AS target
        CREATE (source)-[r:$(row[1])]->(target) SET r = row[3]"""
    execute(store, create, nodes=nodes, relationships=graph["relationships"])


def _moved(properties, new_serials, name):
    moved = dict(properties)
    if "key" in moved:
        serial, place = divmod(moved["key"], _SERIAL)
        moved["key"] = new_serials[serial] * _SERIAL + place
    elif "serial" in moved:
        moved["serial"] = new_serials[moved["serial"]]
        moved["entry"] = f"snapshot {moved['serial']}"
    else:
        moved |= {"name": name, "entry": f"site {name}"}
    return moved | {"site": name} if "site" in moved else moved
