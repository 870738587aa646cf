import io
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from PIL import Image
from pillow_heif import register_heif_opener

from qa.web.guard import MAX_BODY
from tests.helpers import EXAMPLE, MEADOW, scene, segment


def upload(client, path):
    return client.post("/api/scenes", files={"file": (path.name, path.read_bytes())}).json()["id"]


def test_it_listens_on_loopback_and_describes_itself(client, address):
    assert address.startswith("http://127.0.0.1:")
    assert {"/api/ask", "/api/query", "/api/search"} <= client.get("/openapi.json").json()["paths"].keys()
    assert "default-src 'self'" in client.get("/docs").headers["content-security-policy"]


def test_ask_with_evidence_and_an_explanation(client):
    body = {"scene": upload(client, EXAMPLE), "question": "How many chairs are there?", "explain": True}
    assert client.post("/api/ask", json=body).json()["marks"].keys() == {"s4", "s5"}
    assert client.post("/api/ask", json=body | {"given": ["class(s5, stool)"]}).json()["value"] == "1"
    assert client.post("/api/ask", json=body).json()["value"] == "2"


@pytest.mark.parametrize(
    ("path", "goal", "chance"),
    [
        (EXAMPLE, "count(_X, is_a(_X, chair), 2), close(s1, s2), most(_S, (thing(_T), size(_T, _S)))", 0.665),
        (EXAMPLE, "whereabouts(s2, 'on the table'), choose(coin, [h, t], h), findall(_X, class(_X, _), _)", 0.4),
        (MEADOW, "cause(decrease(frog), decrease(raccoon)), has_role(hawk, predator), eats(snake, frog)", 0.8),
    ],
)
def test_the_vocabulary_works_in_the_sandbox(client, path, goal, chance):
    found = client.post("/api/query", json={"scene": upload(client, path), "goal": goal, "worlds": 512}).json()
    assert found[0]["probability"] == pytest.approx(chance, abs=0.03), found


@pytest.mark.parametrize(
    "goal",
    [
        "shell('touch {0}')",
        "open('{0}', write, _)",
        "atom_to_term('tell(\"{0}\")', G, _), G",
        "consult('{0}')",
        "halt",
        "count(_, tell('{0}'), _)",
        "bridge:reply(goal_module(core, f-\":- tell('{0}').\", 1), _)",
    ],
)
def test_goals_reach_neither_shell_nor_files(client, tmp_path, goal):
    room, goal = upload(client, EXAMPLE), goal.format(tmp_path / "made")
    for path, body in (
        ("query", {"scene": room, "goal": goal}),
        ("ask", {"scene": room, "question": "Is there a desk?", "given": [goal]}),
        ("ask", {"scene": scene().to_dict() | {"given": [goal]}, "question": "Is there a desk?"}),
        ("search", {"question": f"atom(a), {goal}"}),
    ):
        assert client.post(f"/api/{path}", json=body).status_code == 400
    assert not (tmp_path / "made").exists()


def test_a_goal_changes_nothing_for_the_next(client):
    room = upload(client, EXAMPLE)
    for goal in ("retractall(box(_, _, _, _))", "assertz(secret(1))"):
        client.post("/api/query", json={"scene": room, "goal": goal})
    assert len(client.post("/api/query", json={"scene": room, "goal": "segment(X)"}).json()) == 11
    assert client.post("/api/query", json={"scene": room, "goal": "secret(X)"}).status_code == 400


def test_goals_are_bounded_in_time_and_memory(client):
    room = upload(client, EXAMPLE)

    def refusal(goal):
        return client.post("/api/query", json={"scene": room, "goal": goal}).json()["detail"]

    with ThreadPoolExecutor() as pool:
        endless, stubborn, greedy = pool.map(refusal, ["repeat, fail", "sleep(999)", "length(_L, 1000000000)"])
    assert "time limit" in endless and "time limit" in stubborn and "memory" in greedy


def test_other_sites_and_large_bodies_are_refused(client):
    assert client.get("/", headers={"Host": "example.test"}).status_code == 400
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert client.post("/api/search", json={"question": "a desk"}, headers={"Origin": origin}).status_code == 403
    assert client.post("/api/scenes", files={"file": bytes(MAX_BODY + 1)}).status_code == 413
    assert client.post("/api/ask", content=iter([bytes(MAX_BODY), b"more"])).status_code == 413


def test_bad_input_is_one_sentence(client):
    assert client.post("/api/scenes", files={"file": ("a.jpg", b"no")}).json() == {
        "detail": "a.jpg is not an image file."
    }
    assert client.post("/api/ask", json={"scene": str(EXAMPLE), "question": "Is there a desk?"}).status_code == 404
    assert client.post("/api/ask", json={"scene": "x"}).json() == {"detail": "body.question: Field required."}


def test_only_indexed_photos_are_served(client, folder):
    (hit,) = client.post("/api/search", json={"question": "room(office)"}).json()
    assert Image.open(io.BytesIO(client.get(hit["thumbnail"]).content)).getpixel((100, 20))[1] > 100  # not the red one
    for name in (".private.png", "../outside.png", str(folder.parent / "outside.png"), ".mwqa/index.sqlite"):
        assert client.get("/api/thumbnail", params={"image": name}).status_code == 404
        assert client.post("/api/open", json={"image": name}).status_code == 404


def test_sixteen_clients_each_get_their_own_answer(client):
    def visit(count):
        room = scene(*(segment(f"s{n}", "chair") for n in range(count))).to_dict()
        asked = [client.post("/api/ask", json={"scene": room, "question": "How many chairs?"}).json() for _ in range(4)]
        (solved,) = client.post("/api/query", json={"scene": room, "goal": "count(_X, seen(_X), N)"}).json()
        return {int(answer["value"]) for answer in asked} | {solved["bindings"]["N"]}

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(visit, range(1, 17))) == [{count} for count in range(1, 17)]


def test_an_estimate_is_marked_and_a_long_integer_comes_whole(client):
    room = upload(client, EXAMPLE)

    def solutions(goal):
        return client.post("/api/query", json={"scene": room, "goal": goal, "worlds": 16})

    exact, rough = (solutions(f"numlist(1, {n}, _L), choose(die, _L, X)") for n in (6, 20))
    assert (exact.headers["estimated"], exact.json()[0]["estimated"]) == ("false", False)
    assert (rough.headers["estimated"], rough.json()[0]["estimated"]) == ("true", True)
    assert f'"X":1{"0" * 4400}' in solutions("X is 10**4400").text


def test_a_goal_stops_when_its_client_leaves(client):
    """There are four sandboxes, and these would hold them for three rounds of the time limit."""
    body = {"scene": upload(client, EXAMPLE), "goal": "sleep(999)"}
    for _ in range(12):
        with pytest.raises(httpx.ReadTimeout):
            client.post("/api/query", json=body, timeout=httpx.Timeout(9, read=0.2))
    assert client.post("/api/query", json=body | {"goal": "true"}, timeout=18).status_code == 200


def test_a_changed_member_has_a_new_thumbnail(client, folder):
    def address():
        return client.post("/api/search", json={"question": "room(office)"}).json()[0]["thumbnail"]

    before = address()
    (folder / "office.json").write_text((folder / "office.json").read_text() + " ")
    assert address() != before


def test_every_example_of_the_api_page_is_a_valid_request(client):
    described, room = client.get("/openapi.json").json(), upload(client, EXAMPLE)
    for path, methods in described["paths"].items():
        if body := methods.get("post", {}).get("requestBody", {}).get("content", {}).get("application/json"):
            (example,) = described["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["examples"]
            example |= {key: value for key, value in (("scene", room), ("image", "office.json")) if key in example}
            assert client.post(path, json=example).status_code == 200, path


@pytest.mark.parametrize(("name", "orientation", "aspect"), [("phone.heic", 1, 4 / 3), ("turned.jpg", 6, 3 / 4)])
def test_twelve_megapixels_from_a_phone(client, tmp_path, name, orientation, aspect):
    register_heif_opener()
    (exif := Image.Exif())[0x0112] = orientation
    Image.new("RGB", (4000, 3000), "tan").save(tmp_path / name, exif=exif, enc_params={"preset": "ultrafast"})
    view = client.post("/api/scenes?domain=rooms", files={"file": (name, (tmp_path / name).read_bytes())}).json()
    shown = Image.open(io.BytesIO(client.get(view["picture"]).content))
    assert view["aspect"] == pytest.approx(aspect) == shown.width / shown.height
