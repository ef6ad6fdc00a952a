start-no-room = You are nowhere, because this game has no open room. Log in again once its staff have made or opened one.
