# Alerts show on its page. Give the receiver somewhere to send them.
route: {receiver: nobody, group_by: [alertname, monitor]}
receivers: [{name: nobody}]
