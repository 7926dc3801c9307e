' Nothing runs when the workbook is opened. Closing it stops the animation.
Option Explicit

Private Sub Workbook_BeforeClose(Cancel As Boolean)
    On Error Resume Next
    StopAnimation
    GiveBackStatusBar
End Sub
