# In Rasa's own process, so there is no action server that would trust any tracker posted to it.
action_endpoint:
  actions_module: actions

# Beside the journal: in the state folder, or on RECOURSE_DATABASE_URL. You may put any of Rasa's
# stores in its place, but transcript expiry and `recourse erase` reach only this one.
tracker_store:
  type: recourse.rasa.tracker_store.RecourseTrackerStore

# For several Rasa processes, set RECOURSE_DATABASE_URL and share Rasa's conversation locks:
#
# lock_store:
#   type: redis
#   url: ${LOCK_STORE_HOST}
#   port: 6379
#   db: 1
