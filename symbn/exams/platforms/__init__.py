"""An exam for a learning platform: Moodle XML, and the QTI package of Canvas."""
