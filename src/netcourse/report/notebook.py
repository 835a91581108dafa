"""How a `Network` shows itself in a notebook: without scripts, which many notebooks strip."""

from base64 import b64encode

from netcourse.core.network import Network
from netcourse.io.graphs import called_edges
from netcourse.plots.diagram import diagram_figure
from netcourse.plots.files import figure_bytes
from netcourse.plots.scene import scene_of
from netcourse.report import account, trust
from netcourse.report.page import templates

_MOST_ROWS = 10


def notebook_html(network: Network) -> str:
    """The verdict, the reality checks, the diagram and the best edges."""
    edges, picture = called_edges(network), figure_bytes(diagram_figure(scene_of(network).for_print()), "svg")
    view = templates().get_template("notebook.html")
    return view.render(
        verdict=trust.verdict(network),
        answers=trust.answers(network),
        findings=trust.findings(network),
        next_experiment=trust.next_experiment(network),
        calls=account.calls(network),
        fates=[say(network) for say in (account.restriction, account.context_fate, account.prior_fate)],
        picture=b64encode(picture).decode(),
        rows=account.edge_rows(network, edges[:_MOST_ROWS]),
        more=len(edges[_MOST_ROWS:]),
    )
