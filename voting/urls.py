from evenhand.core.routes import Routes

routes = Routes()
