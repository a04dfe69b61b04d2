from typing import get_type_hints

from catan.web.protocol import SERVICES
from tests.catan.web.positions import view


def test_each_service_is_declared_with_the_answer_that_it_gives():
    given = {topic: get_type_hints(service)["return"] for topic, service in view().services.items()}
    assert given == {topic: answer for topic, (_, answer) in SERVICES.items()}
