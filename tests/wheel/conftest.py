def pytest_addoption(parser):
    parser.addoption(
        "--whole", action="store_true", help="let pip build all of Halyard, as it does for a user"
    )
